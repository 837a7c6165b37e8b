/** Moves messages to and from another JMS provider. It uses only what JMS 1.1 has, which every provider speaks. */
@NullMarked
package dev.waybill.door.gateway;

import org.jspecify.annotations.NullMarked;
