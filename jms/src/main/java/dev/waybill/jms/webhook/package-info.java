/** The webhooks that triggers post to. */
@NullMarked
package dev.waybill.jms.webhook;

import org.jspecify.annotations.NullMarked;
