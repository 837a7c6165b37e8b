/** What it costs to send to another node. */
@NullMarked
package dev.waybill.benchmarks.network;

import org.jspecify.annotations.NullMarked;
