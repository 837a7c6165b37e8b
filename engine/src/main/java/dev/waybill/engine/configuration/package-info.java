/** Queues, topics, subscribers, ACL entries and triggers that are declared by keys and values. */
@NullMarked
package dev.waybill.engine.configuration;

import org.jspecify.annotations.NullMarked;
