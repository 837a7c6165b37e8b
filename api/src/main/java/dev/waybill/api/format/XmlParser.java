package dev.waybill.api.format;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Parses what .NET writes, which is not quite XML: a string may hold a bare CR, which a parser turns into LF, and a
 * reference to a control character, which a parser refuses. Both go through the parser as processing instructions.
 */
final class XmlParser {
    private static final String CHARACTER = "c";

    /** Possessive, and an unclosed construct runs to the end, so that one pass takes linear time. */
    private static final Pattern TOKEN = Pattern.compile(
            "<!--.*?(?:-->|\\z)"
                    + "|(?<cdata><!\\[CDATA\\[.*?(?:]]>|\\z))"
                    + "|(?<doctype><!(?i:DOCTYPE))"
                    + "|(?<instruction><\\?(?!xml\\s).*?(?:\\?>|\\z))"
                    + "|<(?:[^<>\"']++|\"[^\"<]*+\"|'[^'<]*+')*+"
                    + "|&#(?:x0*(?<hex>1?\\p{XDigit}|[Ff]{3}[EFef])|0*(?<decimal>[12]?\\d|3[01]|6553[45]));"
                    + "|(?<cr>\r)",
            Pattern.DOTALL);

    private XmlParser() {}

    static XmlElement parse(String text) {
        // The JDK's own, whatever else is on the class path. A factory is not safe for threads.
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // These count every "&amp;", and from JDK 24 stop at 100,000. Without a DTD nothing can expand.
        factory.setProperty("http://www.oracle.com/xml/jaxp/properties/maxGeneralEntitySizeLimit", 0);
        factory.setProperty("http://www.oracle.com/xml/jaxp/properties/totalEntitySizeLimit", 0);
        try {
            XMLStreamReader reader = factory.createXMLStreamReader(new StringReader(wellFormed(text)));
            reader.nextTag();
            XmlElement root = element(reader, 1);
            while (reader.hasNext()) {
                reader.next();
            }
            return root;
        } catch (XMLStreamException e) {
            throw Refusals.invalid("The body is not XML: " + Refusals.reason(e));
        }
    }

    private static XmlElement element(XMLStreamReader reader, int depth) throws XMLStreamException {
        if (depth > Codec.MAX_DEPTH) {
            throw Refusals.tooDeep();
        }
        String name = reader.getLocalName();
        String nil = reader.getAttributeValue(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "nil");
        var text = new StringBuilder();
        List<XmlElement> children = new ArrayList<>();
        while (reader.next() != XMLStreamConstants.END_ELEMENT) {
            if (reader.isStartElement()) {
                children.add(element(reader, depth + 1));
            } else if (reader.getEventType() == XMLStreamConstants.PROCESSING_INSTRUCTION) {
                if (reader.getPITarget().equals(CHARACTER)) {
                    text.append((char) Integer.parseInt(reader.getPIData()));
                }
            } else if (reader.getEventType() != XMLStreamConstants.COMMENT) {
                text.append(reader.getText());
            }
        }
        boolean isNil = nil != null && List.of("true", "1").contains(nil.strip());
        return new XmlElement(name, isNil, text.toString(), List.copyOf(children));
    }

    private static String wellFormed(String text) {
        var xml = new StringBuilder(text.length());
        int copied = 0;
        for (Matcher token = TOKEN.matcher(text); token.find(); copied = token.end()) {
            xml.append(text, copied, token.start());
            if (token.start("doctype") >= 0) {
                throw Refusals.invalid("The body has a DOCTYPE, which is refused");
            } else if (token.start("cr") >= 0) {
                xml.append(character('\r'));
            } else if (token.start("hex") >= 0) {
                xml.append(character(Integer.parseInt(token.group("hex"), 16)));
            } else if (token.start("decimal") >= 0) {
                xml.append(character(Integer.parseInt(token.group("decimal"))));
            } else if (token.start("cdata") >= 0) {
                xml.append(token.group().replace("\r", "]]>&#13;<![CDATA["));
            } else if (token.start("instruction") >= 0) {
                // So that none of the body's own is taken for a character.
                xml.append("<?other?>");
            } else {
                xml.append(text, token.start(), token.end());
            }
        }
        return xml.append(text, copied, text.length()).toString();
    }

    private static String character(int code) {
        return "<?" + CHARACTER + " " + code + "?>";
    }
}
