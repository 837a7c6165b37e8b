/** An MDB on Payara Micro, fed by Waybill's adapter and by Artemis's. */
@NullMarked
package dev.waybill.benchmarks.mdb;

import org.jspecify.annotations.NullMarked;
