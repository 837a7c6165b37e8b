package dev.waybill.api.trigger;

import dev.waybill.api.WaybillMessage;

/**
 * What a handler or a CDI observer is given.
 *
 * @param message read-only. Its {@link WaybillMessage#notNow} pauses the trigger and uses no attempt
 */
public record TriggerEvent(String trigger, String queue, WaybillMessage message) {}
