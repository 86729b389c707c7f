/** Kotlin and Java that call each other, for the tests that edit a project at random. */
export const kotlinProject = `
    //- a/Door.kt
    package a
    open class Door(val key: Key) {
      open fun open(force: Boolean = false) = key.turn()
      companion object { fun make() = Door(Key()) }
    }
    //- a/Key.java
    package a;
    public class Key {
      public Key turn() { return ToolsKt.spare(); }
      public Door getDoor() { return null; }
    }
    //- a/tools.kt
    package a
    fun spare() = Key()
    fun Door.slam() = open(force = true)
    fun build(block: Door.() -> Unit) = Door.make().apply(block)
    //- b/Main.kt
    package b
    import a.*
    import a.spare as extra
    class Gate : Door(extra()) {
      override fun open(force: Boolean) = key.door.slam()
    }
    fun main() {
      build { slam().turn() }.key.turn()
      unknown().let { it.open() }
    }`;
