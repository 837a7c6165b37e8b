/** What applications use beside MicroProfile Reactive Messaging: metadata, and "not now". */
@NullMarked
package dev.waybill.reactive;

import org.jspecify.annotations.NullMarked;
