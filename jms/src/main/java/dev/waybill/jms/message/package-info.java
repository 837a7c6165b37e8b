/** The six kinds of JMS message, and their conversion to and from the engine's messages. */
@NullMarked
package dev.waybill.jms.message;

import org.jspecify.annotations.NullMarked;
