# Prüfung 監査: an indent of four, quoted keys, and a job called gate.
'on':
    'schedule':
    -   'cron': '17 3 * * *'
'jobs':
    'gate':
        'name': 'Größe ✓'
        'runs-on': 'ubuntu-latest'
        'if': 'github.actor != ''größe'' || github.run_attempt == 1'
        'steps':
        -   'run': 'make'
    'notify':
        'needs':
        -   'gate' # the only one
        'if': '!cancelled()'
        'runs-on': 'ubuntu-latest'
        'steps':
        -   'run': './notify'
