/** Triggers: their stored definitions, and the running of their rules. A door supplies the handlers and webhooks. */
@NullMarked
package dev.waybill.engine.trigger;

import org.jspecify.annotations.NullMarked;
