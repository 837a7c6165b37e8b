/** The beans that {@code ra.xml} names. The server loads this package; {@link dev.waybill.adapter.PrivateLoader} the rest. */
@NullMarked
package dev.waybill.adapter;

import org.jspecify.annotations.NullMarked;
