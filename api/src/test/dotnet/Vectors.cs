// Makes dotnet-vectors.tsv with a real XmlSerializer, called as XmlMessageFormatter calls it. With Debian's mono-mcs:
//   mcs -out:vectors.exe Vectors.cs
//   TZ=America/New_York mono vectors.exe 40 > ../resources/dev/waybill/api/format/dotnet-vectors.tsv
// The argument is how many random doubles and floats to add. It fails unless .NET reads each line as its value.
using System;
using System.IO;
using System.Linq;
using System.Text;
using System.Xml;
using System.Xml.Serialization;

public enum Status { New, OnHold, VIP }

public class Order {
    public int OrderId;
    public string Item;
    public decimal Price;
    public int? Count;
    public Status Status;
    public DateTime Placed;
    public byte[] Photo;
    public Guid? Key;
}

public class Note { public string Text; }

[XmlRoot("legacy-order")]
public class Legacy { public long orderId; public byte Flags; public string URL; }

static class Vectors {
    // The writer of Serialize(Stream), with the line end that it has on Windows.
    class WindowsWriter : StreamWriter {
        public WindowsWriter(Stream stream) : base(stream) { NewLine = "\r\n"; }
        public override Encoding Encoding { get { return null; } }
    }

    static string Serialize(object value) {
        var serializer = new XmlSerializer(value.GetType());
        MemoryStream here = new MemoryStream(), windows = new MemoryStream();
        serializer.Serialize(here, value);
        serializer.Serialize(new WindowsWriter(windows), value);
        if (!here.ToArray().Where(b => b != 13).SequenceEqual(windows.ToArray().Where(b => b != 13)))
            throw new Exception("The two writers differ in more than line ends");
        return Encoding.UTF8.GetString(windows.ToArray());
    }

    static void Print(string name, object value, string xml = null) {
        xml = xml == null ? Serialize(value) : "<?xml version=\"1.0\"?>\r\n" + xml;
        var reader = new XmlTextReader(new MemoryStream(Encoding.UTF8.GetBytes(xml))) {
            WhitespaceHandling = WhitespaceHandling.Significant, DtdProcessing = DtdProcessing.Prohibit };
        if (Serialize(new XmlSerializer(value.GetType()).Deserialize(reader)) != Serialize(value))
            throw new Exception(name + " is read as another value");
        Console.WriteLine(name + "\t" + string.Concat(xml.Select(c =>
            c == '\r' ? "\\r" : c == '\n' ? "\\n" : c < ' ' || c > '~' ? "\\u" + ((int) c).ToString("x4") : c.ToString())));
    }

    static void Print(double number) { Print("double " + BitConverter.DoubleToInt64Bits(number), number); }
    static void Print(float number) { Print("float " + BitConverter.ToInt32(BitConverter.GetBytes(number), 0), number); }

    static void Main(string[] args) {
        Print("string", "hello");
        Print("empty string", "");
        Print("padded string", " a ");
        Print("line ends", "a\r\nb\rc\nd\te");
        Print("markup", "<&>\"']]>&#x1;<?c 65?>");
        Print("controls", "a\0\u0001\u001f\u007f\u0085\u2028\ufffe\uffff");
        Print("unicode", "Zo\u00eb \ud83e\uddee");
        Print("int", int.MinValue);
        Print("long", long.MaxValue);
        Print("short", (short) -300);
        Print("sbyte", (sbyte) -128);
        Print("ulong", ulong.MaxValue);
        Print("boolean", true);
        Print("char", '\u00e9');
        Print("decimal", -1.50m);
        Print("largest decimal", decimal.MaxValue);
        Print("smallest decimal", 1e-28m);
        Print("guid", new Guid("55EE8F32-CCE9-11CF-B108-0020AFD61CE9"));
        Print("bytes", Enumerable.Range(150, 100).Select(i => (byte) i).ToArray());
        Print("no bytes", new byte[0]);
        Print("utc time", new DateTime(2024, 1, 2, 3, 4, 0, 120, DateTimeKind.Utc));
        Print("local time", new DateTime(2024, 1, 2, 3, 4, 5, DateTimeKind.Local));
        Print("unzoned time", new DateTime(2024, 1, 2, 3, 4, 0));
        Print("last time", DateTime.MaxValue);
        Print("date", new DateTime(2024, 2, 29));
        Print("enum", Status.OnHold);
        Print("renamed constant", Status.VIP);
        Print("record", new Order {
            OrderId = 7, Item = "tea\r\npot", Price = 19.90m, Count = 2, Status = Status.OnHold,
            Placed = new DateTime(2024, 1, 2, 3, 4, 5, DateTimeKind.Utc), Photo = new byte[] { 1, 2, 3 }, Key = Guid.Empty });
        Print("record with nulls", new Order { Placed = new DateTime(0, DateTimeKind.Utc) });
        Print("record with no elements", new Note());
        Print("record with an empty string", new Note { Text = "" });
        Print("renamed record", new Legacy { orderId = 1, Flags = 200, URL = "u" });

        // Waybill writes these otherwise than .NET would.
        Print("blank string", " \r\n", "<string xml:space=\"preserve\"> \r\n</string>");
        Print("nanoseconds", new DateTime(2024, 1, 2, 3, 4, 5, DateTimeKind.Utc).AddTicks(1234568),
            "<dateTime>2024-01-02T03:04:05.123456789Z</dateTime>");

        // Waybill only reads these.
        Print("read byte", (byte) 200);
        Print("read ushort", ushort.MaxValue);
        Print("read uint", uint.MaxValue);
        Print("read unset record", new Order());
        Print("read today", new DateTime(2024, 2, 29, 0, 0, 0, DateTimeKind.Local));

        foreach (double number in new[] { 0, -0.0, 1, 0.1, 0.1 + 0.2, 1.0 / 3, 1e14, 1e15, 12345678901234568, 1.2345678901234568e17,
                1e-4, 1e-5, double.MaxValue, double.Epsilon, double.NaN, double.PositiveInfinity, double.NegativeInfinity })
            Print(number);
        foreach (float number in new[] { 1.5f, 1e6f, 1e7f, 16777216f, 1f / 3, float.MaxValue, float.NaN, float.NegativeInfinity })
            Print(number);
        var random = new Random(1);
        for (int i = int.Parse(args[0]); i > 0; i--) {
            double number = Math.Round(random.NextDouble() - 0.5, random.Next(1, 16)) * Math.Pow(10, random.Next(-25, 25));
            Print(number);
            Print((float) number);
        }
    }
}
