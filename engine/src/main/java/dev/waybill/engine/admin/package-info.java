/** Describes queues and topics, and manages subscribers. */
@NullMarked
package dev.waybill.engine.admin;

import org.jspecify.annotations.NullMarked;
