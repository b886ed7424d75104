package main

// This file holds the kernels that read the short decimal numbers of a line.

import (
	"encoding/binary"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// window is the bytes loaded for a cell. The cell is shorter, so its digits are an integer below 2⁵³.
const window = 16

// cellShapes has 32 bytes for each length of cell and place of its decimal mark, which is the length if there is none:
// the VPSHUFB indexes that drop the mark and move the digits to the right, and then the power of ten to divide by.
func cellShapes() operand.Mem {
	table := build.GLOBL("cellShapes", build.RODATA|build.NOPTR)
	for length := range window {
		for mark := 0; mark <= length; mark++ {
			var indexes []byte
			for i := range length {
				if i != mark {
					indexes = append(indexes, byte(i))
				}
			}
			for len(indexes) < window {
				indexes = append([]byte{0x80}, indexes...) // gives 0
			}
			at := 32 * (window*length + mark)
			build.DATA(at, operand.U64(binary.LittleEndian.Uint64(indexes)))
			build.DATA(at+8, operand.U64(binary.LittleEndian.Uint64(indexes[8:])))
			build.DATA(at+16, operand.U64(math.Float64bits(math.Pow10(max(length-mark-1, 0)))))
		}
	}
	return table
}

func repeated(bits uint64) reg.Register {
	v := build.XMM()
	build.VPBROADCASTQ(constantAt(bits), v)
	return v
}

func repeatedByte(name string) reg.Register {
	v := build.XMM()
	build.VPBROADCASTB(argument(name), v)
	return v
}

// matches has a bit set for each byte in which a and b agree.
func matches(a, b reg.Register) reg.GPVirtual {
	equal, bits := build.XMM(), build.GP64()
	build.VPCMPEQB(a, b, equal)
	build.VPMOVMSKB(equal, bits.As32())
	return bits
}

// shortCells has no branch that depends on a number's sign or length, as those cannot be predicted.
// It takes the bytes from at to the line's end, and may load a window beyond that.
func shortCells() {
	const sliceBytes, everyByte = 24, 0x0101010101010101
	begin(avx2, "shortCells", "func(columns [][]float64, row int, line []byte, at int, separator, decimal byte) (cells, next int)")
	column, cells, at, shapes := array("columns"), build.GP64(), build.Load(build.Param("at"), build.GP64()), build.GP64()
	line, row := array("line"), build.Load(build.Param("row"), build.GP64())
	build.LEAQ(cellShapes(), shapes)
	build.XORQ(cells, cells)
	separator, decimal := repeatedByte("separator"), repeatedByte("decimal")
	zero, nine, minus := repeated('0'*everyByte), repeated(9*everyByte), repeated('-'*everyByte)
	tens, hundreds, myriads := repeated(0x010a010a010a010a), repeated(0x0001006400010064), repeated(0x0001271000012710)
	highHalf := repeated(math.Float64bits(1e8))
	done := operand.LabelRef("done")

	build.Label("cell")
	build.CMPQ(cells, length("columns"))
	build.JGE(done)
	build.CMPQ(row, operand.Mem{Base: column, Disp: 8})
	build.JCC(done) // unsigned, as a bounds check
	left, text := length("line"), build.XMM()
	build.SUBQ(at, left)
	build.JLE(done)
	build.VMOVDQU(operand.Mem{Base: line, Index: at, Scale: 1}, text)
	size := matches(text, separator)
	build.TZCNTQ(size, size)
	build.CMPQ(size, left)
	build.CMOVQGT(left, size)
	build.CMPQ(size, operand.U8(window))
	build.JGE(done)

	// The cell must hold a digit, and besides digits only a leading minus and one mark. No digit may follow a leading zero.
	digits, isDigit, others := build.XMM(), build.XMM(), build.GP64()
	build.VPSUBB(zero, text, digits)
	build.VPMINUB(nine, digits, isDigit)
	build.VPCMPEQB(isDigit, digits, isDigit)
	build.VPMOVMSKB(isDigit, others.As32())
	build.BZHIQ(size, others, left)
	build.JZ(done)
	padded := matches(text, zero)
	build.SHRQ(operand.U8(1), left)
	build.ANDQ(left, padded)
	build.TESTQ(operand.U32(1), padded)
	build.JNZ(done)
	build.NOTQ(others)
	negative, mark := matches(text, minus), matches(text, decimal)
	build.ANDQ(operand.U8(1), negative)
	build.BTSQ(size, mark)
	build.TZCNTQ(mark, mark)
	build.BTRQ(mark, others)
	build.XORQ(negative, others)
	build.BZHIQ(size, others, others)
	build.JNZ(done)
	build.LEAQ(operand.Mem{Base: at, Index: size, Scale: 1, Disp: 1}, at)

	// Join the digits in twos, fours and eights.
	build.SHLQ(operand.U8(4), size)
	build.ADDQ(mark, size)
	build.SHLQ(operand.U8(5), size)
	build.VPAND(isDigit, digits, digits)
	build.VPSHUFB(operand.Mem{Base: shapes, Index: size, Scale: 1}, digits, digits)
	build.VPMADDUBSW(tens, digits, digits)
	build.VPMADDWD(hundreds, digits, digits)
	build.VPACKUSDW(digits, digits, digits)
	build.VPMADDWD(myriads, digits, digits)
	build.VCVTDQ2PD(digits, digits)
	value, bits, values := build.XMM(), build.GP64(), build.GP64()
	build.VUNPCKHPD(digits, digits, value)
	build.VFMADD231SD(highHalf, digits, value)
	build.VDIVSD(operand.Mem{Base: shapes, Index: size, Scale: 1, Disp: window}, value, value)
	build.VMOVQ(value, bits)
	build.SHLQ(operand.U8(63), negative)
	build.ORQ(negative, bits)
	build.MOVQ(operand.Mem{Base: column}, values)
	build.MOVQ(bits, operand.Mem{Base: values, Index: row, Scale: 8})
	build.ADDQ(operand.U8(sliceBytes), column)
	build.INCQ(cells)
	build.JMP(operand.LabelRef("cell"))

	build.Label("done")
	build.Store(cells, build.Return("cells"))
	build.Store(at, build.Return("next"))
	build.RET()
}

// tinyCells reads four cells at a time, of up to 8 bytes each, with one in each quarter of a vector.
// It stops before four that are not all such as shortCells takes, and may load 73 bytes from a cell's start.
func tinyCells() {
	const sliceBytes, everyByte = 24, 0x0101010101010101
	begin(avx2, "tinyCells", "func(columns [][]float64, row int, line []byte, at int, separator, decimal byte) (cells, next int)")
	l, done := lanes{set: avx2, count: 1}, operand.LabelRef("done")
	column, cells, at, row := array("columns"), build.GP64(), build.Load(build.Param("at"), build.GP64()), build.Load(build.Param("row"), build.GP64())
	build.XORQ(cells, cells)
	separator, mark, zero, nine := build.YMM(), value{build.YMM()}, l.bits('0'*everyByte), l.bits(9*everyByte)
	build.VPBROADCASTB(argument("separator"), separator)
	build.VPBROADCASTB(argument("decimal"), mark[0])
	mark = l.xor(mark, zero)
	nothing, firstByte := l.bits(0), l.bits(0xff)
	sameBytes := func(a, b value) value { return l.binary(build.VPCMPEQB, a, b) }
	without := func(a, mask value) value { return l.binary(build.VANDNPD, mask, a) }

	build.Label("four")
	left, text := build.GP64(), array("line")
	build.LEAQ(operand.Mem{Base: cells, Disp: 4}, left)
	build.CMPQ(left, length("columns"))
	build.JG(done)
	for k := range 4 {
		build.CMPQ(row, operand.Mem{Base: column, Disp: sliceBytes*k + 8})
		build.JCC(done) // unsigned, as a bounds check
	}
	build.MOVQ(length("line"), left)
	build.SUBQ(at, left)
	build.JLE(done)
	build.ADDQ(at, text)

	// A bit marks each separator, and the line's end.
	near, far, ends, more := build.YMM(), build.XMM(), build.GP64(), build.GP64()
	build.VPCMPEQB(operand.Mem{Base: text}, separator, near)
	build.VPCMPEQB(operand.Mem{Base: text, Disp: 32}, separator.AsX(), far)
	build.VPMOVMSKB(near, ends.As32())
	build.VPMOVMSKB(far, more.As32())
	build.SHLQ(operand.U8(32), more)
	build.ORQ(more, ends)
	build.MOVQ(operand.U32(48), more)
	build.CMPQ(left, more)
	build.CMOVQLT(left, more)
	build.BTSQ(more, ends)
	quarters, sizes, end := l.broadcast(operand.Mem{Base: text}), build.GP64(), build.GP64()
	build.XORQ(sizes, sizes)
	for k := range 4 {
		build.TZCNTQ(ends, end)
		build.RORXQ(operand.U8((64-8*k)%64), end, more)
		build.ORQ(more, sizes)
		if k < 3 {
			build.BLSRQ(ends, ends)
			build.VPBLENDD(operand.U8(3<<(2*k+2)), l.broadcast(operand.Mem{Base: text, Index: end, Scale: 1, Disp: 1})[0], quarters[0], quarters[0])
		}
	}
	build.CMPQ(end, left)
	build.JG(done)

	// Each byte of sizes goes from a cell's end to its length less 1, and then to the bits that it lacks of 64.
	build.IMUL3L(operand.I32(1-256), sizes.As32(), sizes.As32())
	build.SUBL(operand.U32(0x02020201), sizes.As32())
	build.TESTL(operand.U32(0xf8f8f8f8), sizes.As32())
	build.JNZ(done)
	build.XORL(operand.U32(0x07070707), sizes.As32())
	build.SHLL(operand.U8(3), sizes.As32())
	spare := build.YMM()
	build.VMOVD(sizes.As32(), spare.AsX())
	build.VPMOVZXBQ(spare.AsX(), spare)
	toRight := func(v value) value { return l.binary(build.VPSLLVQ, v, value{spare}) }

	// The cell must hold a digit, and besides digits only a leading minus and one mark. No digit may follow a leading zero.
	digits := l.xor(quarters, zero)
	isDigit := toRight(sameBytes(l.binary(build.VPMINUB, digits, nine), digits))
	second := l.shift(build.VPSRLQ, l.binary(build.VPSRLVQ, isDigit, value{spare}), 8)
	bad := l.or(l.binary(build.VPCMPEQQ, isDigit, nothing), l.and(l.and(sameBytes(digits, nothing), firstByte), second))
	minus := l.and(sameBytes(quarters, l.bits('-')), firstByte)
	digits = toRight(without(digits, minus))
	marks := sameBytes(digits, mark)
	digits, marks = without(digits, marks), l.binary(build.VPSUBB, nothing, marks)
	before := l.addInt(marks, l.bits(math.MaxUint64))
	bad = l.or(l.or(bad, l.and(marks, before)), l.binary(build.VPSUBUSB, digits, nine))
	build.VPTEST(bad[0], bad[0])
	build.JNZ(done)
	build.LEAQ(operand.Mem{Base: at, Index: end, Scale: 1, Disp: 1}, at)

	// Closing the mark's gap adds a last digit of 0. The mark, read as a 1, gives a tenth of the divisor.
	digits = l.or(l.and(digits, before), l.shift(build.VPSRLQ, without(digits, before), 8))
	tens, hundreds := l.bits(0x010a010a010a010a), l.bits(0x0001006400010064)
	fours := func(v value) value { return l.binary(build.VPMADDWD, l.binary(build.VPMADDUBSW, v, tens), hundreds) }
	joined := l.binary(build.VPMADDWD, l.binary(build.VPACKUSDW, fours(digits), fours(marks)), l.bits(0x0001271000012710))[0].(reg.VecVirtual)
	whole, tenth := build.YMM(), build.YMM()
	build.VPERMQ(operand.U8(0xd8), joined, joined)
	build.VEXTRACTI128(operand.U8(1), joined, tenth.AsX())
	build.VCVTDQ2PD(joined.AsX(), whole)
	build.VCVTDQ2PD(tenth.AsX(), tenth)
	values := l.or(l.div(value{whole}, l.max(l.mul(value{tenth}, l.constant(10)), l.constant(1))), l.shift(build.VPSLLQ, minus, 63))[0].(reg.VecVirtual)
	for k := range 4 {
		if k == 2 {
			build.VEXTRACTF128(operand.U8(1), values, values.AsX())
		}
		build.MOVQ(operand.Mem{Base: column, Disp: sliceBytes * k}, more)
		[]func(...operand.Op){build.VMOVSD, build.VMOVHPD}[k%2](values.AsX(), operand.Mem{Base: more, Index: row, Scale: 8})
	}
	build.ADDQ(operand.U8(4*sliceBytes), column)
	build.ADDQ(operand.U8(4), cells)
	build.JMP(operand.LabelRef("four"))

	build.Label("done")
	build.Store(cells, build.Return("cells"))
	build.Store(at, build.Return("next"))
	build.VZEROUPPER()
	build.RET()
}
