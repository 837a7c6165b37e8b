/** Encrypts and signs messages on their way into the store, and opens and checks them on their way out. */
@NullMarked
package dev.waybill.engine.protection;

import org.jspecify.annotations.NullMarked;
