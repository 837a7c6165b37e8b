/** Makes the embedded H2 database safe for XA recovery. */
@NullMarked
package dev.waybill.h2;

import org.jspecify.annotations.NullMarked;
