/** What a message's fate adds to the batch that seals it: receipts, journal copies, history and dead letters. */
@NullMarked
package dev.waybill.engine.effects;

import org.jspecify.annotations.NullMarked;
