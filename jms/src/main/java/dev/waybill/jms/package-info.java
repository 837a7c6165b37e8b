/** Waybill embedded in a program or a test, and the destination classes that a server's definitions name. */
@NullMarked
package dev.waybill.jms;

import org.jspecify.annotations.NullMarked;
