import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formatCsv, readNumberTable } from "../../../src/io/table/index.js";
import { textSource } from "../../support/text.js";

const read = async (text: string) => (await readNumberTable(textSource(text))).columns;
const values = async (text: string) => (await read(text)).map((column) => [...column.values]);

describe("a table of numbers", () => {
  it.each([
    ["commas", "time_ns,a,b\n0.5,2483,-1e-3\n1.25,7,2\n"],
    ["semicolons and decimal commas", "time_ns;a;b\n0,5;2483;-1e-3\n1,25;7;2"],
    ["tabs and decimal commas", "Time (ns)\tA\tB\n0,5\t2483\t-0,001\n1,25\t7\t2"],
    ["aligned spaces", "  Time (ns)   a   b\n   0.5  2483  -1E-03\n  1.25     7       2\n"],
    ["spaces and decimal commas", "time[ns] a b\n0,5 2483 -0,001\n1,25 7 2\n"],
    ["spaces after commas", 'time/ns, "a", "b"\n0.5, 2483, -0.001\n1.25, 7, 2\n'],
    ["bars", "time in ns|a|b\n---|---|---\n0.5|2483|-.001\n1.25|7|2\n"],
    ["a mark and CRLF", "\uFEFFtime_ns,a,b\r\n0.5,2483,-1e-3\r\n1.25,7,2\r\n"],
    ["bare returns", "time_ns,a,b\r0.5,2483,-1e-3\r1.25,7,2\r"],
    ["Excel's hint", "sep=;\ntime_ns;a;b\n0.5;2483;-1e-3\n1.25;7;2\n"],
    ["quoted decimal commas", '"time_ns","a","b"\n"0,5","2483","-0,001"\n"1,25","7","2"\n'],
    ["titles", "Run 3; phantom, 800 nm\n2024,,\n,,\ntime_ns,a,b\n0.5,2483,-1e-3\n1.25,7,2\n"],
    ["remarks", "# a, b\ntime_ns,a,b\n% x\n0.5,2483,-1e-3 # odd\n\n,,\n// y\n1.25,7,2\n*END\n"],
    ["NumPy's header", "My run here\n# time_ns a b\n5e-01 2.483e+03 -1e-3\n1.25 7 2\n"],
    ["a row of units", "Time,a,b\nns,,\n0.5,2483,-1e-3\n1.25,7,2\n"],
    ["empty columns", ";time_ns;a;b;\n;0.5;2483;-1e-3;\n;1.25;7;2;\n"],
    ["trailing separators", "time_ns,a,b\n0.5,2483,-1e-3,\n1.25,7,2,\n"],
    ["English thousands", 'time_ns,a,b\n0.5,"2,483",-1e-3\n1.25,7,2\n'],
    ["German thousands", "time_ns;a;b\n0,5;2.483;-0,001\n1,25;7;2\n"],
    ["French thousands", "time_ns;a;b\n0,5;2\u202f483,0;−0,001\n1,25;7;2\n"],
    ["a column of remarks", "time_ns,a,Notes,b\n0.5,2483,lamp on,-1e-3\n1.25,7,lamp off,2\n"],
    ["a row of dashes", "time_ns,a,b\n-,-,-\n0.5,2483,-1e-3\n1.25,7,2\n"],
    ["a header of two lines", '"Time\n(ns)",a,b\n0.5,2483,-1e-3\n1.25,7,2\n'],
  ])("reads the same with %s", async (_, text) => {
    const columns = await read(text);
    expect(columns.map(({ name }) => name)).toEqual(["time", "a", "b"]);
    expect(columns[0].unit).toBe("ns");
    expect(columns.map((column) => [...column.values])).toEqual([
      [0.5, 1.25],
      [2483, 7],
      [-0.001, 2],
    ]);
  });

  it("needs no header", async () => {
    expect(await values("0,5;1,5\n1,5;2,5")).toEqual([
      [0.5, 1.5],
      [1.5, 2.5],
    ]);
  });

  it("reads 1,250 by the company that it keeps", async () => {
    expect(await values("t;a\n0,750;3\n1,250;4")).toEqual([
      [0.75, 1.25],
      [3, 4],
    ]);
    expect((await values("t,a\n1,3\n1.125,4"))[0]).toEqual([1, 1.125]);
  });

  it.each([
    ["t;a\n1;999\n2;1,234", /Line 3, column 2 has "1,234", which may be 1234 or 1.234/],
    ["t;a\n1;999\n2;1.234", /may be 1234 or 1.234/],
    ["t;a\n0.5;0.25\n1.5;1,234", /may be 1234 or 1.234/],
    ["t,a\n0,5,12\n1,5,13", /Line 2 has 3 cells, but line 1 has 2.*semicolons/],
    ["t,a,b\n1,2,3\n2,3", /Line 3 has 2 cells/],
    ["t,a\n1,2x\n2,3\n3,4", /Line 2, column 2 has "2x"/],
    ["t,a\n1,2\n2,1e999", /not a finite number/],
    ["t,a\n1,2\nt,b\n1,3", /Line 3 .* only one table/],
    ['t,a\n1,2\n2,"3\n3,4', /Line 3 has a quotation mark/],
    ["t_ns,a\n#DIV/0!,2\n2,3", /Line 2 has "#DIV\/0! 2" among the rows of numbers/],
    ["t_ns,a\nabout 1,2\n2,3", /Line 2 has "about 1 2" among/],
    ["just words", /No row is two or more numbers/],
    [" \n", /empty/],
    ["t\0,\0a", /unknown binary format/],
  ])("refuses %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
    await expect(read(text)).rejects.toThrow(/^table\.csv: /);
  });

  it("refuses a heading in which a letter was lost", async () => {
    await expect(read("M\uFFFDller\nt,a\n1,2")).resolves.toBeDefined();
    await expect(read("t (\uFFFDs),a\n1,2")).rejects.toThrow(/Line 1 .* a letter was lost/);
  });

  it.each([
    [0x31, "too-large"],
    [0, "unsupported-format"],
  ])("refuses a huge file of the byte %d by its start alone", async (byte, code) => {
    const source = {
      name: "a.csv",
      size: 2 ** 30,
      read: async (offset: number, length: number) => {
        expect(offset + length).toBeLessThan(2 ** 16);
        return new Uint8Array(length).fill(byte);
      },
    };
    await expect(readNumberTable(source)).rejects.toMatchObject({ code });
  });

  it("gives back every digit that was written", async () => {
    const number = fc.oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
      fc.integer({ min: -2e6, max: 2e6 }).map((value) => value / 1000),
    );
    const rows = fc.array(fc.tuple(number, number, number), { minLength: 1 });
    const survives = fc.asyncProperty(rows, async (table) => {
      const columns = [0, 1, 2].map((index) => table.map((row) => row[index]));
      expect(await values(formatCsv([["t", "a", "b"], ...table]))).toEqual(columns);
    });
    await fc.assert(survives, { seed: 1 });
  });
});
