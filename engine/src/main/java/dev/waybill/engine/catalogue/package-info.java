/** Which queues, topics, subscriptions and users exist. */
@NullMarked
package dev.waybill.engine.catalogue;

import org.jspecify.annotations.NullMarked;
