/** The {@code waybill} connector. Applications reach it through settings alone. */
@NullMarked
package dev.waybill.reactive.connector;

import org.jspecify.annotations.NullMarked;
