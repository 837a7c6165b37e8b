/** Carries frames to other nodes over HTTP. */
@NullMarked
package dev.waybill.jms.link;

import org.jspecify.annotations.NullMarked;
