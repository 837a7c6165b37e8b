/** Messages as the engine sees them, and their stored form. */
@NullMarked
package dev.waybill.engine.message;

import org.jspecify.annotations.NullMarked;
