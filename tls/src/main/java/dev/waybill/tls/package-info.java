/** The certificate and key that a listener proves itself with, and the paths that name such files. */
@NullMarked
package dev.waybill.tls;

import org.jspecify.annotations.NullMarked;
