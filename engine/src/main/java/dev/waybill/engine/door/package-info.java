/** What the engine knows of the doors that other modules bring, and gives to them. */
@NullMarked
package dev.waybill.engine.door;

import org.jspecify.annotations.NullMarked;
