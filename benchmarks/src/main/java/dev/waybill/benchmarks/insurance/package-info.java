/** The insurance application, from an agent's request to the member's letter. */
@NullMarked
package dev.waybill.benchmarks.insurance;

import org.jspecify.annotations.NullMarked;
