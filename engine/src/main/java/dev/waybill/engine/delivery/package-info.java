/** From a ready entry to a consumer's hands, and what follows: acknowledgement, retry or dead letter. */
@NullMarked
package dev.waybill.engine.delivery;

import org.jspecify.annotations.NullMarked;
