package dev.waybill.cdi;

import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the declarations of a WAR that has no CDI, or whose file the rest of its EAR cannot see. */
public class WebDeclarations implements ServletContainerInitializer {
    @Override
    public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context) {
        CurrentApplication.declare(context.getClassLoader());
    }
}
