/** A small C# solution in which nearly every line matters to another file. */
export const csharpProject = `
    //- Core/Core.csproj
    <Project><PropertyGroup>
    <DefineConstants>FAST</DefineConstants>
    </PropertyGroup></Project>
    //- Core/Pump.cs
    namespace Plant.Core;
    public class Machine { public virtual void Stop() {} }
    public partial class Pump : Machine { public Pump Run(int rate = 1) => this; }
    //- Core/Pump.Parts.cs
    namespace Plant.Core;
    public partial class Pump { public override void Stop() { Run(rate: 2); } }
    public static class Tools {
    #if FAST
    public static Pump Prime(this Machine machine) => new Pump();
    #else
    public static Machine Prime(this Machine machine) => machine;
    #endif
    }
    //- App/App.csproj
    <Project><ItemGroup>
    <ProjectReference Include="../Core/Core.csproj" />
    </ItemGroup></Project>
    //- App/Usings.cs
    global using Plant.Core;
    //- App/Program.cs
    var pump = new Pump();
    pump.Prime().Run().Stop();
    //- Other/Other.csproj
    <Project />
    //- Other/Pump.cs
    namespace Plant.Core;
    public partial class Pump { public void Run() {} }`;
