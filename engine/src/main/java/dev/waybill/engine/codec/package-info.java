/** The byte encoding shared by everything that Waybill stores: big-endian numbers, lengths first, strict UTF-8. */
@NullMarked
package dev.waybill.engine.codec;

import org.jspecify.annotations.NullMarked;
