/** Turns the engine's failures into the exceptions that JMS specifies. */
@NullMarked
package dev.waybill.jms.error;

import org.jspecify.annotations.NullMarked;
