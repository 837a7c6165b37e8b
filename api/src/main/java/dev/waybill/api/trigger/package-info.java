/** Rules on a queue that peek at or receive its messages, and then call a handler, forward them or post them to a webhook. */
@NullMarked
package dev.waybill.api.trigger;

import org.jspecify.annotations.NullMarked;
