/** The webhooks that triggers post to: the one place where Waybill's core calls out over HTTP. */
@NullMarked
package dev.waybill.jms.webhook;

import org.jspecify.annotations.NullMarked;
