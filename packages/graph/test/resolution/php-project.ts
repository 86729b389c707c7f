/** A small PHP project for the test that an update equals a fresh build. */
export const phpProject = String.raw`
    //- composer.json
    { "autoload": { "psr-4": {
    "Mill\\": "src/"
    } } }
    //- src/Part.php
    <?php namespace Mill;
    interface Part { function turn(): static; }
    abstract class Base { function stop() { return new Wheel(); } }
    //- src/Turns.php
    <?php namespace Mill;
    trait Turns { function turn(): static { return $this; } }
    function wheel(): Wheel {}
    //- src/Wheel.php
    <?php namespace Mill;
    class Wheel extends Base implements Part {
    use Turns { turn as spin; }
    function stop() { return parent::stop(); }
    }
    //- helpers.php
    <?php
    /** @return Mill\Part[] */
    function parts() {}
    //- index.php
    <?php namespace App;
    require __DIR__ . '/helpers.php';
    use function Mill\wheel;
    wheel()->spin()->stop()->turn();
    foreach (PARTS() as $part) $part->turn();
    new \Mill\WHEEL();`;
