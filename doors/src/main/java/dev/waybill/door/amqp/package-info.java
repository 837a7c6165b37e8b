/** The AMQP 1.0 listener. ProtonJ2 speaks the protocol, and each connection has one thread that does all its work. */
@NullMarked
package dev.waybill.door.amqp;

import org.jspecify.annotations.NullMarked;
