/** The lifecycle module, which runs inside Payara Server. */
@NullMarked
package dev.waybill.domain.boot;

import org.jspecify.annotations.NullMarked;
