"""Writes the workbooks beside it, with openpyxl, XlsxWriter and pandas."""

from datetime import date, datetime, time, timedelta

import openpyxl
import pandas as pd
import xlsxwriter

# Each row is a value, its number format, and the text that it must read as.
VALUES = [
    (1234.5678, "#,##0.0", "1234.5678"),
    (-1200, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "-1200"),
    (1.5e-9, "0.00E+00", "1.5e-09"),
    (12.5, '0.0 "days"', "12.5"),
    (12.5, "[Red]General\\ \\m", "12.5"),
    (12.5, "Standard", "12.5"),
    (0.089, "0.00%", "8.9"),
    (0.07, "0.0%;[Red]-0.0%", "7"),
    (8.9, '0.0"%"', "8.9"),
    (501, "00000", "00501"),
    (12345678, "000\\-00\\-0000", "012345678"),
    (1.5, "00", "1.5"),
    (date(2024, 1, 31), "mm-dd-yy", "2024-01-31"),
    (date(2024, 2, 1), "[$-407]mmmm\\ yy;@", "2024-02-01"),
    (date(1904, 2, 1), "d/m/yyyy", "1904-02-01"),
    (datetime(2024, 1, 31, 8), "dd.mm.yyyy", "2024-01-31 08:00:00"),
    (datetime(2024, 1, 31), "m/d/yy h:mm", "2024-01-31 00:00:00"),
    (datetime(2024, 1, 31, 23, 59, 59), "yyyy-mm-dd hh:mm:ss.000", "2024-01-31 23:59:59"),
    (time(8, 30), "h:mm AM/PM", "08:30:00"),
    (timedelta(hours=36), "[h]:mm", "1.5"),
    (True, "General", "true"),
    (False, "General", "false"),
    ("007", "@", "007"),
    ('a, "b" & é', "0.00%", 'a, "b" & é'),
    ("two\nlines", "General", "two lines"),
]

for name, from1904, iso in [("openpyxl", False, False), ("openpyxl-1904", True, False), ("openpyxl-iso", False, True)]:
    book = openpyxl.Workbook(iso_dates=iso)
    if from1904:
        book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    book.active.append(["value", "want"])
    for row, (value, code, want) in enumerate(VALUES + [("#DIV/0!", "General", "#DIV/0!")], 2):
        book.active.append([value, want])
        book.active.cell(row, 1).number_format = code
    book.save(name + ".xlsx")

for name, options in [("xlsxwriter", {}), ("xlsxwriter-inline", {"constant_memory": True})]:
    with xlsxwriter.Workbook(name + ".xlsx", options) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["value", "want"])
        for row, (value, code, want) in enumerate(VALUES, 1):
            sheet.write(row, 0, value, book.add_format({"num_format": code}))
            sheet.write_string(row, 1, want)
        sheet.write_rich_string(row + 1, 0, "half ", book.add_format({"bold": True}), "bold")
        sheet.write(row + 1, 1, "half bold")
        sheet.write_formula(row + 2, 0, "=1+2", None, 3)
        sheet.write(row + 2, 1, "3")

rows = pd.read_csv("../spark/table.csv").head(60)
rows.to_csv("table.csv", index=False)

with pd.ExcelWriter("report.xlsx", engine="xlsxwriter") as writer:
    writer.book.add_worksheet("Blank")
    rows.to_excel(writer, sheet_name="Loans 2024", startrow=3, startcol=2, index=False)
    sheet = writer.sheets["Loans 2024"]
    sheet.merge_range("C1:E2", "Loans, by month")
    sheet.set_row(10, options={"hidden": True})
    rows.head(2).to_excel(writer, sheet_name="Lookup")
    writer.sheets["Lookup"].hide()

with pd.ExcelWriter("sheets.xlsx", engine="xlsxwriter") as writer:
    rows.to_excel(writer, sheet_name="All rows", index=False)
    rows.sort_values("g").set_index(["g", "y"]).to_excel(writer, sheet_name="Merged")
    rows.assign(x="=A2*2").to_excel(writer, sheet_name="Formulas", index=False)
    rows.to_excel(writer, sheet_name="Totals", index=False)
    writer.sheets["Totals"].write_row(61, 0, ["=SUM(A2:A61)", "=SUM(B2:B61)"])
    gap = writer.book.add_worksheet("Gap")
    gap.write_row(0, 0, ["x", "g"])
    gap.write(1, 0, 0.01, writer.book.add_format({"num_format": "0%"}))
    gap.write(1, 1, "a")
    gap.write_row(3, 0, [2, "b"])

rows.assign(x="=A2*2").to_excel("formulas.xlsx", engine="openpyxl", index=False)
