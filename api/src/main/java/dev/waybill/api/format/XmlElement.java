package dev.waybill.api.format;

import java.util.List;

/** An element, by its local name. Its text is all that stands directly in it. */
record XmlElement(String name, boolean isNil, String text, List<XmlElement> children) {}
