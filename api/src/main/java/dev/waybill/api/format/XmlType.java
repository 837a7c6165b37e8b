package dev.waybill.api.format;

/** How the values of one Java type look as an element. */
interface XmlType {
    /** The name of the element when it is the root. */
    String name();

    void write(String element, Object value, StringBuilder xml);

    Object read(XmlElement element);
}
