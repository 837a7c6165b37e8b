/** What a send and a receive cost as a store grows. */
@NullMarked
package dev.waybill.benchmarks.growth;

import org.jspecify.annotations.NullMarked;
