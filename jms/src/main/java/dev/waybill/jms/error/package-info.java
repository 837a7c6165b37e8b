/** Turns the engine's failures into the exceptions that JMS specifies, and an application's into a dead letter's text. */
@NullMarked
package dev.waybill.jms.error;

import org.jspecify.annotations.NullMarked;
