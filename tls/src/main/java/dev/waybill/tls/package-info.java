/** The certificate and key that a listener proves itself with. */
@NullMarked
package dev.waybill.tls;

import org.jspecify.annotations.NullMarked;
