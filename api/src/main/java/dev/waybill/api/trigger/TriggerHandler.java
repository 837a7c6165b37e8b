package dev.waybill.api.trigger;

/** Code that a {@linkplain Rule#handler rule} calls, on one of Waybill's threads. It may get a message more than once. */
@FunctionalInterface
public interface TriggerHandler {
    /** An exception fails the attempt. */
    void handle(TriggerEvent event) throws Exception;
}
