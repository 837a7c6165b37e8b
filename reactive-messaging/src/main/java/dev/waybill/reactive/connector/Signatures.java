package dev.waybill.reactive.connector;

import io.smallrye.reactive.messaging.GenericPayload;
import io.smallrye.reactive.messaging.keyed.KeyedMulti;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.enterprise.inject.spi.ProcessInjectionPoint;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.streams.operators.ProcessorBuilder;
import org.eclipse.microprofile.reactive.streams.operators.PublisherBuilder;
import org.eclipse.microprofile.reactive.streams.operators.SubscriberBuilder;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

/**
 * The payload type that each channel's consumers ask for. With it, the connector can convert a message before it
 * enters the stream: in a {@code MessageConverter}, one unreadable message would end the channel.
 */
public class Signatures implements Extension {
    private static final List<Class<?>> WRAPPERS = List.of(
            Message.class,
            GenericPayload.class,
            Flow.Publisher.class,
            Flow.Subscriber.class,
            Publisher.class,
            Subscriber.class,
            PublisherBuilder.class,
            SubscriberBuilder.class,
            ProcessorBuilder.class);

    private final Map<String, Set<Type>> byChannel = new ConcurrentHashMap<>();

    <T> void noteMethods(@Observes ProcessManagedBean<T> event) {
        for (AnnotatedMethod<? super T> annotated :
                event.getAnnotatedBeanClass().getMethods()) {
            Method method = annotated.getJavaMember();
            List<Incoming> channels = List.of(method.getAnnotationsByType(Incoming.class));
            if (!channels.isEmpty() && !method.isBridge()) {
                Type consumed = method.getParameterCount() > 0
                        ? method.getGenericParameterTypes()[0]
                        : method.getGenericReturnType();
                channels.forEach(channel -> note(channel.value(), consumed));
            }
        }
    }

    <T, X> void noteInjectedStream(@Observes ProcessInjectionPoint<T, X> event) {
        InjectionPoint point = event.getInjectionPoint();
        Channel channel = point.getAnnotated().getAnnotation(Channel.class);
        if (channel != null && point.getType() instanceof ParameterizedType stream) {
            note(channel.value(), stream.getActualTypeArguments()[0]);
        }
    }

    /** Empty if the consumers take any payload. */
    public Set<Type> wantedFrom(String channel) {
        return byChannel.getOrDefault(channel, Set.of());
    }

    private void note(String channel, Type type) {
        Type raw = type instanceof ParameterizedType generic ? generic.getRawType() : type;
        if (!(raw instanceof Class<?> named) || named == Object.class) {
            return;
        }
        if (WRAPPERS.stream().noneMatch(wrapper -> wrapper.isAssignableFrom(named))) {
            byChannel
                    .computeIfAbsent(channel, name -> ConcurrentHashMap.newKeySet())
                    .add(type);
        } else if (type instanceof ParameterizedType wrapper) {
            note(channel, wrapper.getActualTypeArguments()[named == KeyedMulti.class ? 1 : 0]);
        }
    }
}
