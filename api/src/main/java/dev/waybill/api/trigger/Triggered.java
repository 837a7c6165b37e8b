package dev.waybill.api.trigger;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The qualifier that makes a CDI observer a {@linkplain Rule#handler handler} for its application's triggers:
 *
 * <pre>{@code void page(@Observes @Triggered("pager") TriggerEvent event)}</pre>
 *
 * <p>An exception fails the attempt. The adapter declares this a qualifier, so that the API needs no CDI.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.FIELD})
public @interface Triggered {
    /** The handler's name. */
    String value();
}
