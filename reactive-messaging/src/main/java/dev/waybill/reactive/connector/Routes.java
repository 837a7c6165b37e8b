package dev.waybill.reactive.connector;

import io.smallrye.reactive.messaging.EmitterType;
import io.smallrye.reactive.messaging.annotations.Blocking;
import io.smallrye.reactive.messaging.providers.DefaultMediatorConfiguration;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.enterprise.inject.spi.ProcessInjectionPoint;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/** Where each channel's messages come from and go to, through the application's methods and in-memory channels. */
public class Routes implements Extension {
    private final Map<String, Set<String>> onward = new HashMap<>();
    private final Map<String, String> earlyAckers = new HashMap<>();
    private final Set<String> generators = new HashSet<>();
    private final Set<String> emitters = new HashSet<>();

    synchronized <T> void noteMethods(@Observes ProcessManagedBean<T> event) {
        for (AnnotatedMethod<? super T> method : event.getAnnotatedBeanClass().getMethods()) {
            if (!method.getJavaMember().isBridge()) {
                note(method.getJavaMember(), event.getBean());
            }
        }
    }

    synchronized <T, X> void noteInjection(@Observes ProcessInjectionPoint<T, X> event) {
        InjectionPoint point = event.getInjectionPoint();
        Channel channel = point.getAnnotated().getAnnotation(Channel.class);
        if (channel != null && point.getType() instanceof ParameterizedType type) {
            if (isA(type, Emitter.class) || isA(type, EmitterType.class)) {
                emitters.add(channel.value());
            } else if (!isA(type.getActualTypeArguments()[0], Message.class)) {
                earlyAckers.put(channel.value(), point.getMember().toString());
            }
        }
    }

    /** A method or field for which SmallRye would ack this channel's messages before handling, unasked. */
    public synchronized Optional<String> earlyAcker(String channel) {
        return reachedFrom(Set.of(channel)).stream()
                .map(earlyAckers::get)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Whether a method makes up the channel's messages as they are asked for, so that they may never run out. */
    public synchronized boolean isGenerated(String channel) {
        return reachedFrom(generators).contains(channel);
    }

    public synchronized boolean isEmitted(String channel) {
        return reachedFrom(emitters).contains(channel);
    }

    private void note(Method method, Bean<?> bean) {
        List<Incoming> inputs = List.of(method.getAnnotationsByType(Incoming.class));
        List<Outgoing> outputs = List.of(method.getAnnotationsByType(Outgoing.class));
        List<String> targets = outputs.stream().map(Outgoing::value).toList();
        if (inputs.isEmpty()) {
            generators.addAll(targets);
            return;
        }
        var signature = new DefaultMediatorConfiguration(method, bean);
        signature.compute(inputs, outputs, method.getAnnotation(Blocking.class));
        for (Incoming input : inputs) {
            onward.computeIfAbsent(input.value(), name -> new HashSet<>()).addAll(targets);
            if (signature.getAcknowledgment() == Acknowledgment.Strategy.PRE_PROCESSING
                    && !method.isAnnotationPresent(Acknowledgment.class)) {
                earlyAckers.put(input.value(), signature.methodAsString());
            }
        }
    }

    private List<String> reachedFrom(Collection<String> starts) {
        List<String> reached = new ArrayList<>(starts);
        for (int i = 0; i < reached.size(); i++) {
            for (String next : onward.getOrDefault(reached.get(i), Set.of())) {
                if (!reached.contains(next)) {
                    reached.add(next);
                }
            }
        }
        return reached;
    }

    private static boolean isA(Type type, Class<?> wanted) {
        Type raw = type instanceof ParameterizedType generic ? generic.getRawType() : type;
        return raw instanceof Class<?> named && wanted.isAssignableFrom(named);
    }
}
