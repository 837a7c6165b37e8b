/** Waybill beside embedded Artemis and ActiveMQ Classic, through the JMS API alone. */
@NullMarked
package dev.waybill.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
