/** The queues, and the message-driven beans that listen to them. */
@NullMarked
package dev.waybill.insurance.messaging;

import org.jspecify.annotations.NullMarked;
