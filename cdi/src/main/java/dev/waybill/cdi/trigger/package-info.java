/** Makes an application's {@code @Triggered} observers the handlers of its triggers. */
@NullMarked
package dev.waybill.cdi.trigger;

import org.jspecify.annotations.NullMarked;
