package main

// This file holds the kernel that reads the short decimal numbers of a line.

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
