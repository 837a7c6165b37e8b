/** Typed message bodies, as JSON or as the XML of .NET's {@code XmlMessageFormatter}. */
@NullMarked
package dev.waybill.api.format;

import org.jspecify.annotations.NullMarked;
