/** Describing, clearing and deleting queues, and managing subscribers. */
@NullMarked
package dev.waybill.engine.admin;

import org.jspecify.annotations.NullMarked;
